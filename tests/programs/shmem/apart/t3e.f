C     As on a T3E: no call starts or ends the library, puts count words,
C     and a PE spins on a flag. A sum passes round the ring.
      PROGRAM RING
      INCLUDE 'mpp/shmem.fh'
      INTEGER SHMEM_N_PES
      INTEGER*8 TOKEN
      COMMON /SHARED/ TOKEN
      VOLATILE TOKEN
      TOKEN = -1
      ME = MY_PE()
      NEXT = MOD(SHMEM_MY_PE() + 1, NUM_PES())
      CALL BARRIER()
      IF (ME .EQ. 0) CALL SHMEM_PUT(TOKEN, 0_8, 1, NEXT)
   10 IF (TOKEN .LT. 0) GO TO 10
      IF (ME .GT. 0) CALL SHMEM_PUT(TOKEN, TOKEN + ME, 1, NEXT)
      IF (ME .EQ. 0 .AND. SHMEM_N_PES() .GT. 1) PRINT '(I2)', TOKEN
      END
